"""Makes one D-Bus call and prints its reply as JSON. The arguments are a tuple in GVariant's text form."""

import json
import sys

from gi.repository import Gio, GLib

address, name, path, member, arguments = sys.argv[1:]
interface, method = member.rsplit(".", 1)
flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
bus = Gio.DBusConnection.new_for_address_sync(address, flags)
parameters = GLib.Variant.parse(None, arguments)
reply = bus.call_sync(name, path, interface, method, parameters, None, Gio.DBusCallFlags.NONE, -1)
print(json.dumps(reply.unpack()))

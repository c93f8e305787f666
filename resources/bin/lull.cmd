@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\lull-desktop.exe" -- "%~dp0..\resources\app\scripts\lull.js" %*
exit /b %errorlevel%

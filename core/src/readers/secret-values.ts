const ORDINARY_WORDS =
  /^(true|false|null|none|enabled|disabled|trace|debug|verbose|info|notice|warn|warning|error|critical|fatal|production|development)$/i;
const SECRET_NAME =
  /pass|pwd|secret|token|key|auth|cred|private|salt|sign|cookie|session|(^|_)(pw|pin)($|_)/i;

/** The values of an env file to hide in output: all but an ordinary word under a name that suggests no secret. */
export function secretValues(variables: Record<string, string>): string[] {
  return Object.entries(variables).flatMap(([name, value]) =>
    ORDINARY_WORDS.test(value) && !SECRET_NAME.test(name) ? [] : [value],
  );
}

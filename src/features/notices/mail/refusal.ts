/** RFC 4954's replies about authentication. */
const LOGIN_CODES = [530, 534, 535, 538];
/** RFC 3463's statuses for the sender's address, for congestion, and for security or policy. */
const OUR_STATUS = /^\d{3}[ -]5\.(1\.[78]|4\.5|7\.\d+)\b/;
/** Many servers give no such status, or a vague one. Postfix looks for a recipient in its "relay recipient table". */
const OUR_WORDS =
  /auth|log ?in|credential|relay(?! recipient)|sender|send ?as|\bfrom[ :]+(address|domain|header)|mail from|verified|sending (quota|limit)|(allowed|permitted) to send/i;

/**
 * Whether the mail server refused this recipient or message. It may put off refusing our login or sender until RCPT or
 * DATA too, but that is a fault in the settings, and the mail will go once it is mended.
 */
export function isRefusedForGood(error: unknown): boolean {
  const { command, responseCode = 0, response = '' } = error as SmtpError;
  if ((command !== 'RCPT TO' && command !== 'DATA') || responseCode < 500) return false;
  // An address such as author@example.com says nothing about the cause.
  const words = response.split(/\s+/).filter((word) => !word.includes('@'));
  return !LOGIN_CODES.includes(responseCode) && !OUR_STATUS.test(response) && !OUR_WORDS.test(words.join(' '));
}

interface SmtpError {
  command?: string;
  responseCode?: number;
  response?: string;
}

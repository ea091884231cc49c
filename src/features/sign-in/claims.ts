/** What the provider says of a person. */
export type Claims = Record<string, unknown>;

const MAX_NAME_CHARS = 100;

/** `toLowerCase` would also turn some other letters, such as the Kelvin sign, into ASCII ones. */
export function lowerAscii(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** Many providers let people type any address, so one that is not verified is dropped. */
function withTrustedEmail({ email, email_verified, ...others }: Claims): Claims {
  // Some providers give the flag as text.
  const isTrusted = typeof email === 'string' && (email_verified === true || email_verified === 'true');
  return isTrusted ? { ...others, email: lowerAscii(email), email_verified: true } : others;
}

/** The ID token prevails. Each source must vouch for its own address, since the two may give different ones. */
export function mergeClaims(idToken: Claims, userInfo: Claims): Claims {
  return { ...withTrustedEmail(userInfo), ...withTrustedEmail(idToken) };
}

/** People can often choose their own name, so it is never shown without what identifies them. */
export function identify(claims: Claims): { person: string; name: string } {
  const person = String(claims.email ?? claims.sub);
  const given = claims.name ?? claims.preferred_username;
  const letters = typeof given === 'string' ? [...given.replace(/\p{C}/gu, '').trim()] : [];
  const name = letters.slice(0, MAX_NAME_CHARS).join('');
  return { person, name: name && name !== person ? `${name} (${person})` : person };
}

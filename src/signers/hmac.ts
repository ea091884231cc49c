import { createHmac, createSecretKey } from 'node:crypto';
import { ServiceFaultError } from '../transport/errors.ts';
import { isEd25519, standardKeyOf } from '../transport/secrets.ts';
import type { CompiledSigner, Message } from '../transport/signing.ts';
import { checkScheme, type HmacScheme } from './scheme.ts';
import { compileTemplate, placeholdersIn, type Template } from './template.ts';

export type { HmacScheme };

/** Makes a signer from the description of an HMAC scheme. Throws if the description has a mistake. */
export function defineHmacSigner(scheme: HmacScheme): CompiledSigner {
  const { name, headers, signedText, hash, encoding, key, prefix, separator } = checkScheme(scheme);
  const [beforeBody, afterBody] = signedText.split('{body}').map(compileTemplate) as [Template, Template];
  const templates = Object.entries(headers).map(([header, text]) => ({
    header,
    fill: compileTemplate(text),
    placeholders: placeholdersIn(text),
  }));

  function signingWith(secret: string): (message: Message) => string {
    const secretKey = createSecretKey(key === 'text' ? Buffer.from(secret) : standardKeyOf(secret));
    return (message) => {
      const hmac = createHmac(hash, secretKey);
      const before = beforeBody(message, '');
      const after = afterBody(message, '');
      if (before) hmac.update(before);
      hmac.update(message.body);
      if (after) hmac.update(after);
      return prefix + hmac.digest(encoding);
    };
  }

  return {
    name,
    needsHmacSecret: true,
    signsWithAll: separator !== undefined,
    signatureHeaders: templates
      .filter(({ placeholders }) => placeholders.includes('signature'))
      .map(({ header }) => header.toLowerCase()),
    // A header of fixed text may be a token.
    safeToLog: templates.filter(({ placeholders }) => placeholders.length > 0).map(({ header }) => header),
    withSecrets(secrets) {
      const shared = secrets.filter((secret) => !isEd25519(secret));
      // With room for one signature, the oldest secret keeps a receiver working until a rotation's overlap ends.
      const signers = (separator ? shared : shared.slice(-1)).map(signingWith);
      return (message) => {
        // The API refuses this pair, but the config file can replace a signer that webhooks already name.
        if (signers.length === 0) {
          throw new ServiceFaultError('SIGNER', `The signer "${name}" needs an HMAC secret. Rotate to one.`);
        }
        const signature = signers.map((sign) => sign(message)).join(separator);
        const filled: Record<string, string> = {};
        for (const { header, fill } of templates) {
          const value = fill(message, signature);
          if (value) filled[header] = value;
        }
        return filled;
      };
    },
  };
}

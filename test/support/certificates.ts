import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

x509.cryptoProvider.set(webcrypto as Crypto);

const makeKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

/** A throwaway authority. Trust `ca`, and hand what `issue` gives to `https.createServer`. */
export async function createAuthority() {
  const rootKeys = await makeKeys();
  const notBefore = new Date(Date.now() - 2 * DAY_MS);
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=Test authority',
    keys: rootKeys,
    notBefore,
    signingAlgorithm: ALGORITHM,
    extensions: [new x509.BasicConstraintsExtension(true, undefined, true)],
  });

  async function issue({ hosts = ['localhost', '127.0.0.1'], isExpired = false, isSelfSigned = false } = {}) {
    const keys = await makeKeys();
    const subject = 'CN=Test receiver';
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer: isSelfSigned ? subject : root.subject,
      notBefore,
      notAfter: new Date(Date.now() + (isExpired ? -DAY_MS : DAY_MS)),
      publicKey: keys.publicKey,
      signingKey: (isSelfSigned ? keys : rootKeys).privateKey,
      signingAlgorithm: ALGORITHM,
      extensions: [
        new x509.SubjectAlternativeNameExtension(hosts.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }))),
      ],
    });
    const key = KeyObject.from(keys.privateKey).export({ format: 'pem', type: 'pkcs8' }).toString();
    return { key, cert: certificate.toString('pem') };
  }

  return { ca: root.toString('pem'), issue };
}

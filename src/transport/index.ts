export { AddressRules, LOOPBACK_NETWORKS, parseNetwork } from './address-rules.ts';
export { endpointOf, type Endpoint } from './endpoint.ts';
export { echoMask, secretsInHeaders, type EchoMask } from './echo.ts';
export { ServiceFaultError } from './errors.ts';
export { checkHeader, MASK } from './headers.ts';
export { checkSecret, generateSecret, publicKeyOf, type SignatureScheme } from './secrets.ts';
export { createSigning, defineSigner, type Message, type SignerModule, type Signing } from './signing.ts';
export { Transport, type TransportOptions } from './transport.ts';
export { parseWebhookUrl } from './url.ts';

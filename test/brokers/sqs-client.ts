import aws4 from 'aws4';
import { request } from 'undici';

export interface Keys {
  accessKeyId: string;
  secretAccessKey: string;
}

/** One signed call to a loopback server, which must succeed. */
export async function callAws(
  port: number,
  keys: Keys,
  service: string,
  headers: Record<string, string>,
  body: string,
) {
  const host = `127.0.0.1:${port}`;
  const signed = aws4.sign({ service, region: 'us-east-1', host, method: 'POST', path: '/', headers, body }, keys);
  const response = await request(`http://${host}/`, {
    method: 'POST',
    headers: signed.headers as Record<string, string>,
    body,
  });
  const text = await response.body.text();
  if (response.statusCode !== 200) throw new Error(`${service} answered ${response.statusCode}: ${text}`);
  return text;
}

export async function callSqs(port: number, keys: Keys, action: string, input: object) {
  const headers = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': `AmazonSQS.${action}` };
  return JSON.parse((await callAws(port, keys, 'sqs', headers, JSON.stringify(input))) || '{}');
}

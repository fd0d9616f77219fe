// Makes a certificate for 127.0.0.1 on the spot, so that no private key is kept in the repository.
import { generateKeyPairSync, sign, X509Certificate, type KeyObject } from 'node:crypto';

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const hex = (digits: string) => Buffer.from(digits, 'hex');
const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const oid = (digits: string) => der(0x06, hex(digits));
const name = (common: string) => sequence(der(0x31, sequence(oid('550403'), der(0x0c, Buffer.from(common)))));
const time = (ms: number) =>
  der(0x17, Buffer.from(new Date(ms).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, '')));

const ECDSA_SHA256 = sequence(oid('2a8648ce3d040302'));
const IS_AUTHORITY = sequence(oid('551d13'), der(0x01, hex('ff')), der(0x04, sequence(der(0x01, hex('ff')))));
const FOR_LOOPBACK = sequence(oid('551d11'), der(0x04, sequence(der(0x87, hex('7f000001')))));
const DAY_MS = 86_400_000;

function issue(subject: string, publicKey: KeyObject, extension: Buffer, signer: KeyObject): string {
  const body = sequence(
    der(0xa0, der(0x02, hex('02'))),
    der(0x02, Buffer.from([subject.length])),
    ECDSA_SHA256,
    name('Test authority'),
    sequence(time(Date.now() - DAY_MS), time(Date.now() + DAY_MS)),
    name(subject),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(extension)),
  );
  const signature = der(0x03, hex('00'), sign('sha256', body, signer));
  return new X509Certificate(sequence(body, ECDSA_SHA256, signature)).toString();
}

/** All three are PEM. A client trusts `authority`, and the server presents `cert`. */
export function createLoopbackCertificate() {
  const root = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const leaf = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    authority: issue('Test authority', root.publicKey, IS_AUTHORITY, root.privateKey),
    cert: issue('Loopback', leaf.publicKey, FOR_LOOPBACK, root.privateKey),
    key: leaf.privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
}

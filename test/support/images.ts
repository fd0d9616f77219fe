import { crc32, deflateSync } from 'node:zlib';

/** A real PNG: a square that fades from black into one colour. */
export function png(red: number, green = 0, blue = 0, size = 32): Buffer {
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  const row = (y: number) => [
    0,
    ...Array(size)
      .fill([red, green, blue].map((part) => (part * y) / size))
      .flat(),
  ];
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([uint32(size), uint32(size), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(Array.from({ length: size }, (_, y) => row(y + 1)).flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** The images in the latest message of a model request. */
export function imagesIn(body): Buffer[] {
  return body.input
    .findLast(({ role }) => role === 'user')
    .content.filter(({ type }) => type === 'input_image')
    .map(({ image_url }) => Buffer.from(image_url.split(',')[1], 'base64'));
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

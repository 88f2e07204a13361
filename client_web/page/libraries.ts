// The functions of libsodium, zstd and the system that the module imports. Debian has neither
// library as WebAssembly, so JavaScript's own answer for them. Every number is an address or a size.

import { chacha20orig, chacha20poly1305 } from "@noble/ciphers/chacha";
import { x25519 } from "@noble/curves/ed25519";
import { hmac } from "@noble/hashes/hmac";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils";
import { decompress } from "fzstd";

/** A view of the module's memory. It is void once the memory has grown. */
export type Bytes = (address: number, size: number | bigint) => Uint8Array<ArrayBuffer>;

interface Digest {
  update(part: Uint8Array): unknown;
  digest(): Uint8Array;
}

const keyBytes = 32;
const tagBytes = 16;
const nonceBytes = 12;

/** C's way to tell of failure, for a library that throws. */
function result(work: () => unknown): number {
  try {
    work();
    return 0;
  } catch {
    return -1;
  }
}

function hashes(bytes: Bytes) {
  const running = new Map<number, Digest>();
  const update = (state: number, part: number, size: bigint) => {
    running.get(state)?.update(bytes(part, size));
  };
  const final = (state: number, out: number) => {
    bytes(out, sha256.outputLen).set(running.get(state)?.digest() ?? []);
    running.delete(state);
  };
  return {
    crypto_hash_sha256_init(state: number) {
      running.set(state, sha256.create());
    },
    crypto_hash_sha256_update: update,
    crypto_hash_sha256_final: final,
    crypto_auth_hmacsha256_init(state: number, key: number, size: number) {
      running.set(state, hmac.create(sha256, bytes(key, size)));
    },
    crypto_auth_hmacsha256_update: update,
    crypto_auth_hmacsha256_final: final,
  };
}

function ciphers(bytes: Bytes) {
  const cipher = (key: number, nonce: number, associated: number, size: bigint) =>
    chacha20poly1305(bytes(key, keyBytes), bytes(nonce, nonceBytes), bytes(associated, size));
  return {
    crypto_aead_chacha20poly1305_ietf_encrypt(
      sealed: number,
      _sealedSize: number,
      plain: number,
      size: bigint,
      associated: number,
      associatedSize: bigint,
      _unused: number,
      nonce: number,
      key: number,
    ) {
      bytes(sealed, Number(size) + tagBytes).set(
        cipher(key, nonce, associated, associatedSize).encrypt(bytes(plain, size)),
      );
    },
    crypto_aead_chacha20poly1305_ietf_decrypt: (
      plain: number,
      _plainSize: number,
      _unused: number,
      sealed: number,
      size: bigint,
      associated: number,
      associatedSize: bigint,
      nonce: number,
      key: number,
    ) =>
      result(() =>
        bytes(plain, Number(size) - tagBytes).set(
          cipher(key, nonce, associated, associatedSize).decrypt(bytes(sealed, size)),
        ),
      ),
    crypto_stream_chacha20(out: number, size: bigint, nonce: number, key: number) {
      const zeros = new Uint8Array(Number(size));
      bytes(out, size).set(chacha20orig(bytes(key, keyBytes), bytes(nonce, 8), zeros));
    },
    crypto_shorthash() {
      throw new Error("only a server challenges a new address");
    },
  };
}

function keys(bytes: Bytes) {
  const key = (address: number) => bytes(address, keyBytes).slice();
  return {
    sodium_init: () => 0,
    sodium_memzero(address: number, size: number) {
      bytes(address, size).fill(0);
    },
    randombytes_buf(address: number, size: number) {
      crypto.getRandomValues(bytes(address, size));
    },
    crypto_scalarmult: (out: number, secret: number, point: number) =>
      result(() => bytes(out, keyBytes).set(x25519.getSharedSecret(key(secret), key(point)))),
    crypto_scalarmult_base(out: number, secret: number) {
      bytes(out, keyBytes).set(x25519.getPublicKey(key(secret)));
    },
    sodium_bin2hex(text: number, room: number, data: number, size: number) {
      bytes(text, room).set(new TextEncoder().encode(`${bytesToHex(bytes(data, size))}\0`));
      return text;
    },
    sodium_hex2bin: (data: number, room: number, text: number, size: number) =>
      result(() => bytes(data, room).set(hexToBytes(new TextDecoder().decode(bytes(text, size))))),
  };
}

/** The Frame_Content_Size of RFC 8878, section 3.1.1.1, which fzstd does not tell. */
function contentSize(frame: Uint8Array): bigint {
  const unknown = -1n;
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  if (frame.length < 5 || view.getUint32(0, true) !== 0xfd2fb528) return unknown;
  const descriptor = view.getUint8(4);
  const singleSegment = (descriptor >> 5) & 1;
  const start = 6 - singleSegment + ((1 << (descriptor & 3)) >> 1);
  const width = descriptor >> 6 === 0 ? singleSegment : 1 << (descriptor >> 6);
  if (width === 0 || start + width > frame.length) return unknown;
  const size = frame
    .subarray(start, start + width)
    .reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return width === 2 ? size + 256n : size;
}

function zstd(bytes: Bytes) {
  return {
    ZSTD_getFrameContentSize: (frame: number, size: number) => contentSize(bytes(frame, size)),
    ZSTD_decompress(out: number, room: number, frame: number, size: number) {
      try {
        const plain = decompress(bytes(frame, size));
        bytes(out, room).set(plain);
        return plain.length;
      } catch {
        return -1;
      }
    },
  };
}

/** The C library's ways out. The client has no files and no environment. */
function system(bytes: Bytes) {
  const badDescriptor = () => 8;
  return {
    fd_close: badDescriptor,
    fd_read: badDescriptor,
    fd_seek: badDescriptor,
    fd_write: badDescriptor,
    environ_get: () => 0,
    environ_sizes_get(count: number, size: number) {
      bytes(count, 4).fill(0);
      bytes(size, 4).fill(0);
    },
    proc_exit(status: number) {
      throw new Error(`the client ended with status ${status}`);
    },
  };
}

/** A function that returns nothing gives C a zero, which is success. */
export function imports(bytes: Bytes): WebAssembly.Imports {
  return {
    env: {
      ...hashes(bytes),
      ...ciphers(bytes),
      ...keys(bytes),
      ...zstd(bytes),
      emscripten_notify_memory_growth: () => 0,
    },
    wasi_snapshot_preview1: system(bytes),
  };
}

import { isUtf8 } from 'node:buffer';
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { quote } from '../../engine/kernel/findings.js';
import { describeThrown } from '../../engine/kernel/result.js';
import { BundleError } from './bundle-error.js';
import { layOut, tooManyEntries, type NamedEntry } from './layout.js';

const UTF8_FLAG = 0x800;
const UNIX_TYPE_MASK = 0o170000;
const UNIX_LINK = 0o120000;
const DOS_FOLDER = 0x10;
// Small files spend their time being flushed. This leaves one of Node's four I/O threads to the database.
const WRITERS = 3;

export interface Unpacking {
  readonly feature: string;
  readonly zipPath: string;
  /** Must not exist yet. After a failure it is the caller's to delete. */
  readonly folder: string;
  readonly limits: { readonly maxBundleBytes: number; readonly maxBundleEntries: number };
  readonly signal: AbortSignal;
}

interface ListedEntry extends NamedEntry {
  readonly stored: Entry;
}

/** Writes a zipped plugin's files. Throws a `BundleError` for a fault of the zip, and the system's for the disk's. */
export async function unpack(unpacking: Unpacking): Promise<void> {
  let zip: ZipFile | undefined;
  try {
    // With sizes validated, an entry that inflates past what it declares fails there and then.
    const options = { autoClose: false, decodeStrings: false, validateEntrySizes: true };
    zip = await yauzl.openPromise(unpacking.zipPath, options);
    await writeFiles(zip, unpacking);
  } catch (thrown) {
    if (thrown instanceof BundleError || (thrown instanceof Error && 'syscall' in thrown)) throw thrown;
    throw new BundleError('invalid_bundle', `The file is not a sound zip: ${describeThrown(thrown)}`);
  } finally {
    zip?.close();
  }
}

async function writeFiles(zip: ZipFile, { feature, folder, limits, signal }: Unpacking): Promise<void> {
  if (zip.entryCount > limits.maxBundleEntries) throw tooManyEntries(limits.maxBundleEntries);
  const entries: ListedEntry[] = [];
  for await (const stored of zip.eachEntry()) entries.push(describe(stored));
  const { files, folders } = layOut(feature, entries, limits.maxBundleEntries);
  const bytes = files.reduce((sum, { entry }) => sum + entry.stored.uncompressedSize, 0);
  if (bytes > limits.maxBundleBytes) {
    throw new BundleError(
      'bundle_too_large',
      `The zip unpacks to ${bytes} bytes, over the limit of ${limits.maxBundleBytes} (--max-bundle-bytes).`,
    );
  }
  const sealed = files.find(({ entry }) => !entry.stored.canDecodeFileData())?.entry.name;
  if (sealed !== undefined) {
    throw new BundleError(
      'invalid_bundle',
      `The entry ${quote(sealed)} is encrypted, or compressed with something other than Deflate. Make a plain zip.`,
    );
  }

  for (const path of ['', ...folders]) await mkdir(join(folder, path), { recursive: true });
  const waiting = files.toReversed();
  const write = async (): Promise<void> => {
    try {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        const contents = await zip.openReadStreamPromise(next.entry.stored);
        // Flushed, because a folder that is in place after a power cut is taken to be whole.
        const file = createWriteStream(join(folder, ...next.segments), { flags: 'wx', flush: true });
        await pipeline(contents, checksumOf(next.entry), file, { signal });
      }
    } finally {
      waiting.length = 0;
    }
  };
  // All must have stopped before the caller clears up after one.
  const outcomes = await Promise.allSettled(Array.from({ length: WRITERS }, write));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** The bundle's SHA-256 vouches only for the zip as it was when it was hashed, and yauzl checks no entry. */
function checksumOf({ name, stored }: ListedEntry): (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer> {
  return async function* (chunks) {
    let checksum = 0;
    for await (const chunk of chunks) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== stored.crc32)
      throw new Error(`the entry ${quote(name)} is damaged. Make the zip again.`);
  };
}

function describe(stored: Entry): ListedEntry {
  const { fileNameRaw, extraFields, externalFileAttributes: attributes } = stored;
  // macOS writes names in UTF-8 without saying so.
  const flags = stored.generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
  const name = yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, true);
  if (((attributes >>> 16) & UNIX_TYPE_MASK) === UNIX_LINK) return { name, kind: 'link', stored };
  const isFolder = /[\\/]$/.test(name) || (attributes & DOS_FOLDER) !== 0;
  return { name, kind: isFolder ? 'folder' : 'file', stored };
}

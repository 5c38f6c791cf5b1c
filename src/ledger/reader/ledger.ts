import fs from 'node:fs';
import nodePath from 'node:path';
import { describeError, isMissing } from '../../system/errors';
import { type Config, parseConfig } from '../config/config';
import { Listing } from '../model/listing';
import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { State } from '../model/vocabulary';
import { decode } from '../text/lines';
import { LARGE_FOLDER, readCache, versionOf, writeCache } from './cache';
import { ClaimLog } from './claim-log';

export const MAX_FILE_BYTES = 1024 * 1024;
export const MAX_LOG_BYTES = 256 * MAX_FILE_BYTES;

export function unreadable(path: string, code: string, message: string): Refusal {
  return new Refusal('unreadable', `${path} cannot be read.`, [{ code, message, path, line: 1 }]);
}

/** One project's `.ct2/`, for reading. Paths are relative to the project. Writes go through `store/`. */
export class Ledger {
  readonly claims: ClaimLog;
  private parsedConfig: Config | undefined;

  /**
   * `workdir` is where the code is: the project itself, or its twin in a linked worktree. `actor` is the role on whose
   * behalf tickets are moved, where that is not a person.
   */
  constructor(
    readonly project: string,
    readonly workdir = project,
    readonly actor?: string,
  ) {
    this.claims = new ClaimLog(project);
  }

  /** Read once, so that one command sees one configuration. */
  get config(): Config {
    return (this.parsedConfig ??= this.readConfig());
  }

  /** The same ledger in a role's hands. Its settings are read again, unless they are to be kept. */
  as(actor: string | undefined, { keepsSettings = false } = {}): Ledger {
    const ledger = new Ledger(this.project, this.workdir, actor);
    if (keepsSettings) ledger.parsedConfig = this.config;
    return ledger;
  }

  private readConfig(): Config {
    try {
      return parseConfig(this.read(paths.config) ?? '');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Views go on with the defaults. Writers stop at the error, since the file may have forbidden what they do.
      return { ...parseConfig(''), proof: 'required', problems: error.problems };
    }
  }

  protected forgetConfig(): void {
    this.parsedConfig = undefined;
  }

  absolute(path: string): string {
    return nodePath.resolve(this.project, path);
  }

  /** Undefined when the file is missing. One that is there and cannot be read is a refusal. */
  read(path: string, maxBytes = MAX_FILE_BYTES): string | undefined {
    let descriptor: number | undefined;
    try {
      // Without O_NONBLOCK, opening a named pipe would wait for a writer.
      descriptor = fs.openSync(this.absolute(path), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
      const stats = fs.fstatSync(descriptor);
      if (!stats.isFile()) throw unreadable(path, 'not_a_file', 'This is not a plain file. Move it out of the ledger.');
      if (stats.size > maxBytes) {
        throw unreadable(path, 'too_large', `The file is over ${maxBytes / 2 ** 20} MiB. Move long text elsewhere.`);
      }
      const bytes = Buffer.allocUnsafe(stats.size + 1);
      const length = fs.readSync(descriptor, bytes, 0, bytes.length, 0);
      // Otherwise it has changed since it was measured.
      return decode(length === stats.size ? bytes.subarray(0, length) : fs.readFileSync(descriptor), path);
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error instanceof Refusal ? error : unreadable(path, 'unreadable', describeError(error));
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }

  /** For advisory files, where unreadable is as good as missing. */
  readIfAble(path: string, maxBytes?: number): string | undefined {
    try {
      return this.read(path, maxBytes);
    } catch {
      return undefined;
    }
  }

  /** The names in a folder, in no order. A missing folder is empty. */
  list(folder: string): string[] {
    try {
      return fs.readdirSync(this.absolute(folder));
    } catch (error) {
      if (isMissing(error)) return [];
      throw error;
    }
  }

  /** A large folder is listed again only once it has changed. */
  listing(state: State): Listing {
    const [folder, name] = [paths.state(state), `${state}.names`];
    const version = versionOf(this.absolute(folder));
    const [, saved, count, text] = /^(\S+) (\d+) (.*)$/s.exec((version && readCache(this.project, name)) || '') ?? [];
    if (text && saved === String(version)) return new Listing(text, Number(count));
    const listing = Listing.of(this.list(folder));
    if (version && listing.count >= LARGE_FOLDER)
      writeCache(this.project, name, `${version} ${listing.count} ${listing.text}`);
    return listing;
  }

  exists(path: string): boolean {
    return fs.existsSync(this.absolute(path));
  }

  modifiedAt(path: string): number | undefined {
    return fs.statSync(this.absolute(path), { throwIfNoEntry: false })?.mtimeMs;
  }
}

declare const opened: unique symbol;

/** What every function that writes takes. Only `openForWriting` makes one, so no writer can forget its checks. */
export type WritableLedger = Ledger & { readonly [opened]: true };

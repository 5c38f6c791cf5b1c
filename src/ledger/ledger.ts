import fs from 'node:fs';
import nodePath from 'node:path';
import { describeError, isMissing } from '../system/errors';
import { type Config, parseConfig } from './config/config';
import { paths } from './paths';
import { Refusal } from './problem';
import { ClaimLog } from './records/claim-log';
import { LARGE_FOLDER, versionOf } from './store/cache';
import { decode } from './text/lines';

export const MAX_FILE_BYTES = 1024 * 1024;

export function unreadable(path: string, code: string, message: string): Refusal {
  return new Refusal('unreadable', `${path} cannot be read.`, [{ code, message, path, line: 1 }]);
}

/** One project's `.ct2/`, for reading. Paths are relative to the project. Writes go through `store/`. */
export class Ledger {
  readonly claims: ClaimLog;
  private readonly largeListings = new Map<string, { version: number; names: readonly string[] }>();
  private parsedConfig: Config | undefined;

  /** `workdir` is where the code is: the project itself, or its twin in a linked worktree. */
  constructor(
    readonly project: string,
    readonly workdir = project,
  ) {
    this.claims = new ClaimLog(project);
  }

  /** Read once, so that one command sees one configuration. */
  get config(): Config {
    return (this.parsedConfig ??= this.readConfig());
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
      return decode(fs.readFileSync(descriptor), path);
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

  /** The names in a folder, in no order. A missing folder is empty. A large one is listed again only if it has changed. */
  list(folder: string): string[] {
    try {
      const absolute = this.absolute(folder);
      const [known, version] = [this.largeListings.get(folder), versionOf(fs.statSync(absolute))];
      if (known && known.version === version) return [...known.names];
      const names = fs.readdirSync(absolute);
      if (version && names.length > LARGE_FOLDER) this.largeListings.set(folder, { version, names: [...names] });
      return names;
    } catch (error) {
      if (isMissing(error)) return [];
      throw error;
    }
  }

  exists(path: string): boolean {
    return fs.existsSync(this.absolute(path));
  }

  modifiedAt(path: string): number | undefined {
    return fs.statSync(this.absolute(path), { throwIfNoEntry: false })?.mtimeMs;
  }
}

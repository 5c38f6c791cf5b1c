export const errnoOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errnoOf(error) ?? '');

const ADVICE: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space and try again',
  EDQUOT: 'The disk quota is used up. Free some space and try again',
  EIO: 'The disk could not read or write a file. Check the drive or the mount, and try again',
  EACCES: 'Permission was denied. Check who owns the file',
  EPERM: 'Permission was denied. Check who owns the file, and whether another program holds it',
  EBUSY: 'Another program holds the file. Close it and try again',
  EROFS: 'The file system is read-only. Work on a writable copy',
  EISDIR: 'A folder stands where a file belongs. Move it away',
  ENOTDIR: 'A file stands where a folder belongs. Move it away',
  ELOOP: 'The file is a symbolic link. Replace it with a plain file',
  ENOENT: 'A file or folder is missing. Check the path',
};

/** One line for a person, whatever was thrown. Never a stack trace. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const advice = ADVICE[errnoOf(error) ?? ''];
  return advice ? `${advice} (${error.message}).` : error.message;
}

/** A file that cannot be read. The message gives the place and the cause; the caller adds the file's name. */
export class FormatError extends Error {}

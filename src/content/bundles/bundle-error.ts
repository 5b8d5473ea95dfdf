/** Ends a download or an unpacking, from however deep in a stream, with what the feature's `error` will say. */
export class BundleError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

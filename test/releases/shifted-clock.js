// Loaded into a server before its own code, so that nothing in an old release's database has expired yet.
const shiftMs = Number(process.env.CLOCK_SHIFT_MS);
const now = Date.now;

Date.now = () => now() + shiftMs;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, given, target) =>
    Reflect.construct(RealDate, given.length > 0 ? given : [Date.now()], target),
});

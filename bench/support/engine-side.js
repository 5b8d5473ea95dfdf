// The far end of `startSide`.
const [url, argument] = process.argv.slice(2);
const { prepare } = await import(url);
const take = await prepare(JSON.parse(argument));
// The garbage of setting up is no part of any sample.
globalThis.gc();
process.on('message', (round) => void Promise.resolve(take(round)).then((sample) => process.send(sample)));
process.send('ready');

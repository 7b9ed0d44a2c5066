// Plays match.json's frames with rollbacks, prints each input, and learns the match.
import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { Ghost, Match, pack } from "./sparring.mjs";

const given = JSON.parse(readFileSync("match.json")), bytes = readFileSync("ghost.flat");
const module = await WebAssembly.compile(readFileSync("sparring.wasm"));
assert.deepEqual(WebAssembly.Module.imports(module), []);
await assert.rejects(Ghost.open(module, bytes.subarray(0, -8)), /damaged/);
await assert.rejects(Ghost.open(module, readFileSync("other.flat")), /another game/);
const ghost = await Ghost.open(module, bytes), match = new Match(77, 1), lines = [];
const player = await ghost.player({ seed: 5, counter: 60, reaction: 2, slips: 10, even: true });
let input = {};
for (const [number, frame] of given.entries()) {
  match.add(frame, { buttons: input.buttons, axes: input.axes });
  if (number % 50 === 0) {
    const saved = player.save();
    match.add(given[0], player.play(given[0]));
    match.truncate(number + 1);
    player.restore(saved);
  }
  input = player.play(frame);
  lines.push(`${input.bits} ${input.axes.stick_x}`);
}
console.log(lines.join("\n"));
writeFileSync("given.frames", Buffer.concat(given.map((frame) => Buffer.from(pack(frame).buffer))));
writeFileSync("learned.flat", await ghost.learn(match, "Zoë"));

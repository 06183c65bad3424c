// Draws the chart in docs/performance.md. Usage: run --json | node chart.js > docs/cpu.svg
import { readFileSync } from "node:fs";

const { results } = JSON.parse(readFileSync(0, "utf8"));
const cost = (name) => results[name]?.games.cpuUsPerGame / 1000;
const [GREEN, GREY] = ["#23703a", "#8a8f98"];
const BARS = [
  ["noughts, embedded", cost("noughts-embedded"), GREEN],
  ["Colyseus, in memory", cost("colyseus-memory"), GREY],
  ["noughts, with Redis", cost("noughts-redis"), GREEN],
  ["Colyseus, with Redis", cost("colyseus-redis"), GREY],
].filter(([, ms]) => Number.isFinite(ms));
const [LEFT, LONGEST, ROW] = [190, 380, 30];
const height = 74 + BARS.length * ROW;
const scale = LONGEST / Math.max(...BARS.map(([, ms]) => ms));

const rows = BARS.map(([label, ms, colour], index) => {
  const [y, width] = [64 + index * ROW, Math.round(ms * scale)];
  return `<text x="${LEFT - 10}" y="${y + 15}" text-anchor="end">${label}</text>
<rect x="${LEFT}" y="${y}" width="${width}" height="21" rx="3" fill="${colour}"/>
<text x="${LEFT + width + 8}" y="${y + 15}">${ms.toFixed(1)} ms</text>`;
});
console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="660" height="${height}" font-family="sans-serif" font-size="14" fill="#22252b">
<rect width="660" height="${height}" rx="8" fill="#fff"/>
<text x="16" y="26" font-weight="bold">Server CPU for one whole game</text>
<text x="16" y="46" fill="#5d636d">Less is better. All but Colyseus in memory store each move before they tell anyone.</text>
${rows.join("\n")}
</svg>`);

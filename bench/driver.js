// Command line: runs each chosen scenario on a fresh server of each chosen target, one at a time.
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { capacity } from "./capacity/plan.js";
import { counts } from "./counts/plan.js";
import { plan } from "./growth/plan.js";
import { inParallel } from "./lib/loops.js";
import { medians } from "./lib/medians.js";
import { withServer } from "./lib/server.js";
import { ratioTable, table } from "./lib/table.js";
import { missingProgram, targets } from "./lib/targets.js";
import { apart } from "./scenarios/together.js";

const TARGETS = Object.keys(targets);
const COMPARED = ["together", "memory"];
const COMPARED_AT = { warmUpSeconds: 12, seconds: 5, idleRooms: 2000 };
const USAGE = `Usage: run [--targets A,B] [--runs N] [--json]
           [--capacity | --growth | --instructions] [--scenarios A,B] [--size NAME=N,NAME=N]
With no suite, it compares the CPU, latency and memory of the targets.
  --targets       ${TARGETS.join(",")} (default: all)
  --runs          how many runs to take the median of (default: 3, or as the suite's plan.js says)
  --json          JSON on stdout; the table then goes to stderr
  --capacity      the suite of ${Object.keys(capacity).join(",")}: what a crowd at a real pace costs one core
  --growth        the suite of ${Object.keys(plan).join(",")}
  --instructions  the suite of ${Object.keys(counts).join(",")}, under valgrind
  --scenarios     which of the suite to run (default: all)
  --size          sizes in place of those in the suite's plan.js, such as players=50; with no suite,
                  of ${Object.keys(COMPARED_AT).join(",")}
NOUGHTS is the name or path of the noughts executable (default: noughts).`;

function choose(list, known) {
  const chosen = list === undefined ? known : [...new Set(list.split(","))];
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`Unknown name '${unknown}'`);
  return chosen;
}

function readSize(list, entries) {
  const known = entries.flatMap(({ sizes }) => sizes.flatMap(Object.entries));
  return Object.fromEntries((list?.split(",") ?? []).map((pair) => {
    const [name, value] = pair.split("=");
    if (!known.some(([each, usual]) => each === name && typeof usual === "number")) throw new Error(`Unknown size '${name}'`);
    if (!/^\d+$/.test(value)) throw new Error(`The size '${name}' takes a whole number`);
    return [name, Number(value)];
  }));
}

function readOptions() {
  const [text, flag] = [{ type: "string" }, { type: "boolean", default: false }];
  try {
    const { values } = parseArgs({
      options: {
        targets: text, scenarios: text, runs: text, size: text,
        capacity: flag, growth: flag, instructions: flag, json: flag, help: flag,
      },
    });
    const suite = (values.capacity && capacity) || (values.instructions && counts) || (values.growth && plan);
    const runs = values.runs === undefined ? undefined : Number(values.runs);
    if (runs !== undefined && !(Number.isInteger(runs) && runs > 0)) throw new Error("--runs takes a whole number above 0");
    if (values.scenarios && !suite) throw new Error("--scenarios needs a suite, such as --growth");
    const scenarios = suite ? choose(values.scenarios, Object.keys(suite)) : COMPARED;
    const size = readSize(values.size, suite ? scenarios.map((name) => suite[name]) : [{ sizes: [COMPARED_AT] }]);
    return { ...values, suite, runs, size, targets: choose(values.targets, TARGETS), scenarios };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

async function runScenario(name, scenario, size) {
  console.error(`${name}: ${scenario}`);
  const { run, setup } = await import(`./${scenario}.js`);
  try {
    return await withServer(targets[name], (server) => run(server, size), { ...setup, redisMs: size.redisMs });
  } catch (error) {
    console.error(`${name}: ${scenario} failed: ${error.message}`);
    process.exitCode = 1;
    return { error: error.message };
  }
}

const options = readOptions();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
// Exiting, rather than dying of the signal, lets the exit handlers stop the servers.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

const report = {
  machine: { cpu: cpus()[0]?.model, cores: availableParallelism(), node: process.version, loadAtStart: loadavg()[0] },
  versions: JSON.parse(readFileSync(new URL("package.json", import.meta.url))).dependencies,
  skipped: {},
  results: {},
};

const available = options.targets.filter((name) => {
  const missing = missingProgram(targets[name]);
  if (missing) {
    report.skipped[name] = `'${missing}' was not found`;
    console.error(`${name}: skipped, ${report.skipped[name]}`);
  }
  return !missing;
});

async function compare() {
  const runs = await inParallel(options.runs ?? 3, 1, async () => {
    const results = Object.fromEntries(available.map((name) => [name, {}]));
    // Scenario by scenario, so that the figures which are compared were taken close together.
    for (const scenario of options.scenarios) {
      for (const name of available) {
        const result = await runScenario(name, `scenarios/${scenario}`, { ...COMPARED_AT, ...options.size });
        Object.assign(results[name], scenario === "together" ? apart(result) : { [scenario]: result });
      }
    }
    return results;
  });
  Object.assign(report, { results: medians(runs), runs });
  return `${table(report.results)}\n\n${ratioTable(runs)}`.trimEnd();
}

/** The planned sizes with `--size` laid over them, by label. Those that it makes alike become one. */
function sizesOf(planned) {
  const sizes = planned.map((size) => Object.entries(size).map(([key, value]) => [key, options.size[key] ?? value]));
  return new Map(sizes.map((pairs) => [pairs.map((pair) => pair.join("=")).join(" "), Object.fromEntries(pairs)]));
}

async function runSuite(entries) {
  for (const scenario of options.scenarios) {
    const { targets: names, sizes, runs = 1, file = `growth/${scenario}` } = entries[scenario];
    for (const name of names.filter((each) => available.includes(each))) {
      for (const [label, size] of sizesOf(sizes)) {
        const results = await inParallel(options.runs ?? runs, 1, () => runScenario(name, file, size));
        report.results[`${scenario} ${name} ${label}`.trim()] = results.length > 1 ? medians(results) : results[0];
      }
    }
  }
  const line = ([label, result]) => `${label}: ${JSON.stringify(result, rounded)}`;
  return Object.entries(report.results).map(line).join("\n");
}

const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
const text = available.length === 0 ? "Nothing was run." : await (options.suite ? runSuite(options.suite) : compare());
if (options.json) console.error(text);
// A failed scenario can leave clients behind, so do not wait for the event loop to empty.
process.stdout.write(`${options.json ? JSON.stringify(report, rounded, 2) : text}\n`, () => process.exit());

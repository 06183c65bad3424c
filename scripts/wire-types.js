// Reads the protocol's AsyncAPI document on standard input, and prints the types of all that a page can be sent.
import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const { components, operations } = JSON.parse(readFileSync(0, "utf8"), tightened);
const lastPart = ({ $ref }) => $ref.split("/").at(-1);
const closed = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

/** Says two things that the document leaves implicit in a way that the generator understands. */
function tightened(_key, schema) {
  const marks = schema?.propertyNames?.enum;
  if (marks?.length === 2) {
    const properties = Object.fromEntries(marks.map((mark) => [mark, schema.additionalProperties]));
    return { type: "object", properties, required: marks };
  }
  if (!Array.isArray(schema?.required)) return schema;
  // The server leaves a field out only when it would be null or an empty string.
  const isSent = ([, field]) => ![undefined, null, ""].includes(field.default);
  const sent = Object.entries(schema.properties).filter(isSent);
  return { ...schema, required: [...schema.required, ...sent.map(([name]) => name)] };
}

const answered = Object.entries(operations).filter(([, { reply }]) => reply);
const replyTo = ([, { reply }]) => lastPart(reply.messages[0]);
const ofPages = answered.filter(([request]) => !request.startsWith("admin_"));
const isOnlyForAdmins = (name) => answered.map(replyTo).includes(name) && !ofPages.map(replyTo).includes(name);
const frames = Object.entries(components.messages).filter(
  ([name]) => name.startsWith("reply.") && !isOnlyForAdmins(name),
);
// These names are global, so a frame must not take one of the browser's own, such as Error.
for (const [, { payload }] of frames) {
  const schema = components.schemas[lastPart(payload)];
  schema.title = schema.title.replace(/(Frame)?$/, "Frame");
}
const replies = ofPages.map((operation) => [operation[0], components.messages[replyTo(operation)].payload]);
const protocol = closed({
  frame: { title: "Frame", anyOf: frames.map(([, { payload }]) => payload) },
  replies: { title: "Replies", description: "The reply to each request.", ...closed(Object.fromEntries(replies)) },
});
// A `$ref` with other keywords beside it would be given a second name.
const bare = JSON.stringify({ ...protocol, components }, (_key, value) => (value?.$ref ? { $ref: value.$ref } : value));
const types = await compile(JSON.parse(bare), "Protocol", {
  bannerComment: "// Generated from the AsyncAPI document by `make lint`. Only the type checker loads this file.",
  additionalProperties: false,
  style: { printWidth: 120, bracketSpacing: true },
});
process.stdout.write(types.replaceAll(/^export /gm, ""));

// A table as CSV that a spreadsheet opens with its accents, and without running anything in it.

// Where the separator is a semicolon, a cell also begins after one.
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

/** @param {string | number} value */
const cell = (value) =>
  typeof value === "number" ? String(value) : `"${value.replace(FORMULA, "$1'").replaceAll('"', '""')}"`;

/** The mark at its start tells Excel that it is UTF-8. @param {(string | number)[][]} rows */
export const csv = (rows) => `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;

// A CI service may show only the end of a log, so the summary there names each test that failed.
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ROOT } from './paths.mjs';

const reportOf = (project) => path.join(ROOT, 'test-results', `${project}.json`);

/** Vitest's flags for writing the report. The last one is removed, so that it cannot pass for this run's. */
export function startReport(project) {
  fs.rmSync(reportOf(project), { force: true });
  return ['--reporter=default', '--reporter=json', `--outputFile.json=${reportOf(project)}`];
}

const firstLine = (message = '') => stripVTControlCharacters(message).split('\n')[0].slice(0, 200);

/** A line for each failed test, and for each file that failed outside its tests. */
export function failedTests(project) {
  if (!fs.existsSync(reportOf(project))) return [];
  const { testResults } = JSON.parse(fs.readFileSync(reportOf(project), 'utf8'));
  return testResults.flatMap(({ name, message, assertionResults }) => {
    const file = path.relative(ROOT, name);
    const tests = assertionResults
      .filter(({ status }) => status === 'failed')
      .map(({ fullName, failureMessages }) => `${file} > ${fullName}: ${firstLine(failureMessages[0])}`);
    return message ? [`${file}: ${firstLine(message)}`, ...tests] : tests;
  });
}

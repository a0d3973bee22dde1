// Gathers the counts that each process of a run writes to the NODE_V8_COVERAGE folder.
import { hasOption } from 'native:engine';
import { startCoverage, stopCoverage, takeCoverage } from '../../inspector/coverage.ts';
import fs from '../../node/fs.ts';
import os from '../../node/os.ts';
import { matchesGlob } from '../../path/glob.ts';
import { relative, resolve } from '../../path/posix.ts';
import { process } from '../../process/process.ts';
import { fileURLToPath } from '../../url/file-url.ts';
import type { CoverageSettings, Settings } from '../settings.ts';
import { type CachedMap, type Script, toOriginalScripts } from './source-maps.ts';
import { type CoverageSummary, type FunctionCounts, mergeFunctions, summarizeFile, totalsOf } from './summary.ts';

interface CountsFile {
  result: Script[];
  'source-map-cache'?: Record<string, CachedMap | undefined>;
}

const COUNTS_FILE = /^coverage-\d+-\d+-\d+\.json$/;

const readText = (path: string): string => String(fs.readFileSync(path, 'utf8'));

class Folder {
  readonly #given = process.env.NODE_V8_COVERAGE;
  readonly path = this.#given ? resolve(this.#given) : String(fs.mkdtempSync(`${os.tmpdir()}/eddy-coverage-`));
  /** What earlier runs left there does not count. */
  readonly #seen = new Set(this.#names());

  #names(): string[] {
    return fs.existsSync(this.path) ? (fs.readdirSync(this.path) as string[]) : [];
  }

  takeNewFiles(): CountsFile[] {
    const names = this.#names().filter((name) => COUNTS_FILE.test(name) && !this.#seen.has(name));
    for (const name of names) this.#seen.add(name);
    return names.sort().map((name) => JSON.parse(readText(`${this.path}/${name}`)));
  }

  removeIfTemporary(): void {
    if (!this.#given) fs.rmSync(this.path, { recursive: true, force: true });
  }
}

let ownFolder: Folder | undefined;

export function recordThisProcess(): Folder {
  ownFolder ??= new Folder();
  startCoverage(ownFolder.path);
  return ownFolder;
}

export class Coverage {
  readonly #cwd: string;
  readonly #settings: CoverageSettings;
  readonly #isOwnProcess: boolean;
  readonly #folder: Folder;

  constructor({ cwd, runsFiles, isolation }: Settings, settings: CoverageSettings) {
    this.#cwd = cwd;
    this.#settings = settings;
    this.#isOwnProcess = !runsFiles || isolation === 'none';
    this.#folder = this.#isOwnProcess ? recordThisProcess() : new Folder();
  }

  /** What a child process needs in order to take part. */
  get environment(): Record<string, string> {
    return { NODE_V8_COVERAGE: this.#folder.path };
  }

  #isWanted(url: string): boolean {
    if (!url.startsWith('file:')) return false;
    const path = fileURLToPath(url);
    const { include, exclude } = this.#settings;
    const isNamedBy = (glob: string): boolean =>
      matchesGlob(relative(this.#cwd, path), glob) || matchesGlob(path, glob);
    if (exclude.some(isNamedBy)) return false;
    return include.length > 0 ? include.some(isNamedBy) : !path.includes('/node_modules/');
  }

  #summarize(): CoverageSummary {
    const byPath = new Map<string, { functions: FunctionCounts[]; source: string | undefined }>();
    for (const { result, 'source-map-cache': maps } of this.#folder.takeNewFiles()) {
      const scripts = result.flatMap((script) => {
        const map = hasOption('--enable-source-maps') ? maps?.[script.url] : undefined;
        return map?.data && script.url.startsWith('file:') ? toOriginalScripts(script, map) : [script];
      });
      for (const { url, functions, source } of scripts.filter(({ url }) => this.#isWanted(url))) {
        const known = byPath.get(fileURLToPath(url));
        if (known === undefined) byPath.set(fileURLToPath(url), { functions, source });
        else mergeFunctions(known.functions, functions);
      }
    }
    const files = [...byPath]
      .filter(([path, { source }]) => source !== undefined || fs.existsSync(path))
      .map(([path, { functions, source }]) => summarizeFile(path, source ?? readText(path), functions))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    return { workingDirectory: this.#cwd, files, totals: totalsOf(files), thresholds: this.#settings.thresholds };
  }

  finish(complain: (message: string) => void): { summary: CoverageSummary; shortfalls: string[] } | undefined {
    if (this.#isOwnProcess) {
      takeCoverage();
      stopCoverage();
    }
    try {
      const summary = this.#summarize();
      const { coveredLinePercent: line, coveredBranchPercent: branch, coveredFunctionPercent } = summary.totals;
      const shortfalls = Object.entries({ line, branch, function: coveredFunctionPercent }).flatMap(
        ([kind, percent]) => {
          const least = summary.thresholds[kind as 'line'];
          return percent < least
            ? `Error: ${percent.toFixed(2)}% ${kind} coverage does not meet threshold of ${least}%.`
            : [];
        },
      );
      return { summary, shortfalls };
    } catch (error) {
      complain(`Warning: Could not report code coverage. ${error}`);
      return undefined;
    } finally {
      this.#folder.removeIfTemporary();
    }
  }
}

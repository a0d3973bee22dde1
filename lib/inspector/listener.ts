// `inspector.open`, and the options that call it.

import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { admit, listen, stopListening, waitForDebugger as waitNatively } from 'native:inspector';
import { writeStandard } from 'native:process';
import { ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { refuseOption } from '../diagnostics/bad-option.ts';
import { settings } from '../modules/settings.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';
import { welcomeClients } from './clients.ts';
import { ERR_INSPECTOR_ALREADY_ACTIVATED, ERR_INSPECTOR_NOT_ACTIVE } from './errors.ts';

const ADDRESS_OPTIONS = ['--inspect', '--inspect-brk', '--inspect-wait', '--inspect-port', '--debug-port'];
const DEVTOOLS = 'devtools://devtools/bundled/js_app.html?experiments=true&v8only=true&ws=';

let currentUrl: string | undefined;

export const address = { host: '127.0.0.1', port: 9229 };
for (const option of ADDRESS_OPTIONS) {
  const [, host, port] = /^(?:\[?(.*?)]?)(?:(?:^|:)(\d+))?$/.exec(optionValue(option) ?? '') ?? [];
  if (host) address.host = host;
  if (port !== undefined) address.port = Number(port);
  if (address.port > 65_535 || (address.port > 0 && address.port < 1024))
    refuseOption(`${option} must be 0 or in range 1024 to 65535.`);
}

function describeTarget(id: string): string {
  const script = process.argv[1];
  const url = script ? load('url/file-url').pathToFileURL(script).href : 'file://';
  const where = `$HOST/${id}`;
  const names = { description: 'node.js instance', id, title: script ?? `eddy[${process.pid}]`, type: 'node', url };
  return JSON.stringify(
    [{ ...names, devtoolsFrontendUrl: DEVTOOLS + where, webSocketDebuggerUrl: `ws://${where}` }],
    null,
    2,
  );
}

export const url = (): string | undefined => currentUrl;

export function open(port?: number, host?: string, wait?: boolean): Disposable {
  if (currentUrl !== undefined) throw ERR_INSPECTOR_ALREADY_ACTIVATED();
  if (typeof port === 'number' && port > 65_535) throw ERR_OUT_OF_RANGE('port', '>= 0 && <= 65535', port);
  admit('InspectorOpen');
  if (Number.isInteger(port) && (port as number) >= 0) address.port = port as number;
  if (typeof host === 'string' && host !== '') address.host = host;
  if (host && !/^(localhost$|127\.|::1$)/.test(host)) {
    emitWarning(
      'Binding the inspector to a public IP with an open port is insecure, as it allows external hosts to connect to ' +
        'the inspector and perform a remote code execution attack. Documentation can be found at ' +
        'https://nodejs.org/api/cli.html#--inspecthostport',
      'SecurityWarning',
    );
  }
  const id = load('crypto/random').randomUUID();
  const places = (optionValue('--inspect-publish-uid') ?? 'stderr,http').split(',');
  const version = JSON.stringify({ Browser: `node.js/${process.version}`, 'Protocol-Version': '1.1' });
  try {
    address.port = listen({
      ...address,
      path: `/${id}`,
      version,
      targets: places.includes('http') ? describeTarget(id) : '',
    });
  } catch (error) {
    writeStandard(2, `Starting inspector on ${address.host}:${address.port} failed: ${(error as Error).message}\n`);
    return { [Symbol.dispose]: close };
  }
  currentUrl = `ws://${address.host.includes(':') ? `[${address.host}]` : address.host}:${address.port}/${id}`;
  if (places.includes('stderr')) {
    writeStandard(
      2,
      `Debugger listening on ${currentUrl}\nFor help, see: https://nodejs.org/learn/getting-started/debugging\n`,
    );
  }
  welcomeClients();
  if (wait) waitNatively();
  return { [Symbol.dispose]: close };
}

export function close(): void {
  currentUrl = undefined;
  stopListening();
}

export function waitForDebugger(): void {
  if (currentUrl === undefined) throw ERR_INSPECTOR_NOT_ACTIVE();
  waitNatively();
}

export function openOnSignal(): void {
  if (currentUrl === undefined) open();
}

export function openAsAsked(): void {
  const waits = hasOption('--inspect-brk') || hasOption('--inspect-wait');
  open(undefined, undefined, waits);
  if (waits && currentUrl === undefined) process.exit(12);
  settings.pausesAtEntry = hasOption('--inspect-brk');
}

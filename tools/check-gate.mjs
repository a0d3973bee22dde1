// Fails the build if an object file calls the system with a path, an address or a program, and
// src/io/crossings.txt does not say how that is kept within the permission model.
//
//   node tools/check-gate.mjs TABLE OBJECT...
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const FAMILIES = [
  // Paths.
  'f?open(at2?)?|freopen|creat|open_by_handle_at|name_to_handle_at|(open|scan)dir(at)?|glob|n?ftw|fts_open',
  '[lf]?statat|l?stat|statx|statv?fs|e?access|faccessat|euidaccess|pathconf|readlink(at)?|realpath|canonicalize_file_name',
  'mk(dir|nod|fifo)(at)?|mk[a-z]*temps?|tmpfile|rmdir|remove|unlink(at)?|rename(at2?)?|(sym)?link(at)?|truncate',
  '[lf]?ch(mod|own)(at)?|[lf]?utime(s|ns)?(at)?|[lf]?(get|set|list|remove)xattr|f?chdir|chroot|u?mount2?|shm_(open|unlink)',
  'inotify_add_watch|fanotify_mark|uv_chdir|uv_fs_(?!req_|get_|event_(init|stop|getpath)|poll_(init|stop|getpath))\\w+',
  'BIO_new_file|BIO_s_file|OSSL_STORE_(open|attach)\\w*|\\w+_load_(file|path|store|locations|verify_\\w+)\\w*|SSL_\\w+_file',
  'std::\\S*(filebuf|fstream|basic_file).*|std::filesystem::(?!(__cxx11::)?path::|current_path).*',
  // Addresses.
  'socket|bind|connect|listen|send(to|msg|mmsg)|get(addr|name)info|gethostby\\w+|res_n?(query|search|send)',
  'uv_listen|uv_(tcp|pipe|udp)_(bind|connect|send|try_send|recv_start|set_\\w*membership)2?|uv_get(addr|name)info',
  'ares_(query|search|send|gethostby|getaddrinfo|getnameinfo|set_servers)\\w*|BIO_(new|s)_(connect|accept)',
  // Programs, code, and ways to any call at all.
  'v?fork|clone|f?exec[lv]\\w*|posix_spawnp?|system|popen|uv_spawn|dlm?open|uv_dlopen|ptrace|process_vm_\\w+',
  'syscall|io_uring_(queue_init\\w*|setup)',
];
const GUARDED = new RegExp(`^(${FAMILIES.join('|')})$`);
const ASKS_GATE = /^eddy::(gate::|Endpoint::admit)/;

/** "__open64_2" is "open", and "std::filesystem::remove(…)" is "std::filesystem". */
function plainName(symbol) {
  const name = symbol.startsWith('std::') ? symbol : symbol.replace(/^__|(64)?(_2|_chk)?$/g, '');
  if (!GUARDED.test(name)) return undefined;
  return !name.startsWith('std::') ? name : name.startsWith('std::filesystem') ? 'std::filesystem' : 'std::fstream';
}

function readTable(file) {
  const rows = new Map();
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    const [source, kind, ...calls] = line.replace(/#.*/, '').trim().split(/\s+/);
    if (source) rows.set(source, { kind, calls });
  }
  return rows;
}

function readImports(objects) {
  const imports = new Map();
  const listing = execFileSync('nm', ['-uAC', ...objects], { encoding: 'utf8', maxBuffer: 1 << 28 });
  for (const [, source, symbol] of listing.matchAll(/^(?:\S*?\.dir\/(?:\.\/)?)?(\S+)\.o: +[Uw] (.*)$/gm)) {
    if (!imports.has(source)) imports.set(source, []);
    imports.get(source).push(symbol);
  }
  return imports;
}

const [table, ...objects] = process.argv.slice(2);
const rows = readTable(table);
for (const [source, symbols] of readImports(objects)) {
  const row = rows.get(source);
  const unlisted = [...new Set(symbols.map(plainName))].filter((name) => name && !row?.calls.includes(name));
  if (unlisted.length > 0) {
    console.error(`error: ${source} goes round the gate with: ${unlisted.join(' ')}`);
    console.error('  Use io/path_gate.h or io/gate.h, and account for any call that is left in src/io/crossings.txt.');
    process.exitCode = 1;
  }
  if (row?.kind === 'asks' && !symbols.some((symbol) => ASKS_GATE.test(symbol))) {
    console.error(`error: ${source} no longer asks the gate, as src/io/crossings.txt says it does.`);
    process.exitCode = 1;
  }
}

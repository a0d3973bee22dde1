// A pattern whose time doubles with each letter of a bad input. Run it with `eddy --doctor`.
function isValidName(name) {
  return /^(\w+\s?)+$/.test(name);
}

setTimeout(isValidName, 50, `${'a'.repeat(25)}!`);

import { dot } from '../../test/reporters/dot.ts';
import { junit } from '../../test/reporters/junit.ts';
import { lcov } from '../../test/reporters/lcov.ts';
import { spec } from '../../test/reporters/spec.ts';
import { tap } from '../../test/reporters/tap.ts';

export default { dot, junit, spec, tap, lcov };

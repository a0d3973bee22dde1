require('../support/exchange.cjs')({ count: 20_000, width: 32, upload: 0, download: 100 });

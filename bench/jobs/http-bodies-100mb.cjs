require('../support/exchange.cjs')({ count: 4, width: 1, upload: 1e8, download: 1e8 });

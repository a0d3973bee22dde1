require('../support/exchange.cjs')({ count: 400, width: 4, upload: 1e6, download: 1e6 });

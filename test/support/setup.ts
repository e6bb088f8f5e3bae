import { isDeepStrictEqual } from "node:util";
import { checkAnalysesWith } from "../../src/analysis/cache.js";

checkAnalysesWith((name, cached, fresh) => {
  if (!isDeepStrictEqual(cached, fresh)) throw new Error(`the cached analysis "${name}" is stale`);
});

const MOST_KEPT = 100;

/** Keeps a pure function's latest results. Most edits move nothing, and laying out is what takes time. */
export function remembered<Plan extends unknown[], Result>(compute: (...plan: Plan) => Result) {
  const results = new Map<string, Result>();
  return (...plan: Plan): Result => {
    const key = JSON.stringify(plan);
    const result = results.get(key) ?? compute(...plan);
    results.delete(key);
    results.set(key, result);
    if (results.size > MOST_KEPT) results.delete(results.keys().next().value ?? "");
    return result;
  };
}

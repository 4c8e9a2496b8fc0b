export const testsLink = (workflow: string, caseName?: string) =>
  `/workflows/${workflow}/tests${caseName === undefined ? "" : `?${new URLSearchParams({ case: caseName })}`}`;

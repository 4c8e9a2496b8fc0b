declare module "@alpinejs/csp" {
  const Alpine: {
    data(name: string, make: (...parameters: never[]) => object): void;
    magic(name: string, make: () => unknown): void;
    $persist<T>(value: T): { as(key: string): T };
    start(): void;
  };
  export default Alpine;
}

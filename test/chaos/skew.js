// Loaded into a service process to put its clock off by SKEW_MS.
const skewMs = Number(process.env.SKEW_MS);

globalThis.Date = new Proxy(Date, {
  construct: (Real, args, target) => Reflect.construct(Real, args.length > 0 ? args : [Real.now() + skewMs], target),
  get: (Real, name) => (name === 'now' ? () => Real.now() + skewMs : Real[name]),
});

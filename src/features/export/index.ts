export { EXPORTS } from './export.ts';

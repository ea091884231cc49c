export { checkFilter, Subject, type FilterResult } from './filter.ts';
export { READY_TRANSFORMS } from './ready-transforms.ts';
export { SchemaCache } from './schema-cache.ts';
export { judgeEvents, judgeFirst } from './stored-events.ts';
export { applyTransform, checkTransform, type TransformResult } from './transform.ts';
export {
  APPLICATORS,
  isObject,
  resolvePointer,
  SCHEMA_MAPS,
  subschemasOf,
  type SchemaObject,
} from './json-schema/subschemas.ts';

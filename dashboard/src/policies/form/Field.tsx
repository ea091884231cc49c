import {
  Button,
  Checkbox,
  CloseButton,
  Group,
  Input,
  NativeSelect,
  Paper,
  Stack,
  TextInput,
  VisuallyHidden,
} from '@mantine/core';
import { createContext, use, useState, type ReactNode } from 'react';
import { inWords } from '../../text/format.ts';
import { SecretField } from './SecretField.tsx';
import {
  isDuration,
  isNullable,
  isScalar,
  isValues,
  listOf,
  listText,
  parsed,
  scalarOf,
  withoutNull,
  withValue,
  type FieldProps,
  type Schema,
} from './schema.ts';

export interface Module {
  slot: string;
  name: string;
  description: string | null;
  options: Schema;
}

export const ModulesContext = createContext<Module[]>([]);

function wordsOf({ name, path, schema, isRequired, isBare }: FieldProps): object {
  if (isBare)
    return { name: path, label: <VisuallyHidden>{inWords(name)}</VisuallyHidden>, labelProps: { display: 'block' } };
  return { name: path, label: inWords(name), description: schema.description, withAsterisk: isRequired };
}

/** Keeps what is typed, such as "0." or "5s,", for as long as it still stands for the value. */
function Typed({
  show,
  read,
  ...props
}: FieldProps & { show: (value: unknown) => string; read: (text: string) => unknown }): ReactNode {
  const { schema, value, onChange } = props;
  const [typed, setTyped] = useState('');
  const example = isDuration(schema.items ?? schema) ? 'Such as 30s, 5m or 2h' : '';
  return (
    <TextInput
      {...wordsOf(props)}
      size="xs"
      placeholder={schema.default === undefined ? example : show(schema.default)}
      value={JSON.stringify(read(typed)) === JSON.stringify(value) ? typed : value === undefined ? '' : show(value)}
      onChange={({ target }) => (setTyped(target.value), onChange(read(target.value)))}
    />
  );
}

export function Properties({ path, schema, value, onChange }: FieldProps): ReactNode {
  const values = isValues(value) ? value : {};
  return (
    <div className="properties">
      {Object.entries(schema.properties ?? {}).map(([name, part]) => (
        <Field
          key={name}
          name={name}
          path={path && `${path}.${name}`}
          schema={part}
          isRequired={schema.required?.includes(name)}
          value={values[name]}
          onChange={(next) => onChange(withValue(values, name, next))}
        />
      ))}
    </div>
  );
}

/** A choice of module, and the fields that the module describes. */
function Slot(props: FieldProps): ReactNode {
  const { name, value, onChange, isBare } = props;
  const modules = use(ModulesContext).filter(({ slot }) => slot === name);
  const chosen = isValues(value) ? String(value.use) : '';
  const module = modules.find((each) => each.name === chosen);
  const names = [...new Set([...modules.map((each) => each.name), chosen])].filter(Boolean);
  return (
    <Stack gap="xs" className="wide">
      <NativeSelect
        size="xs"
        name={props.path && `${props.path}.use`}
        label={isBare ? 'Module' : inWords(name)}
        description={module?.description}
        data={isBare && chosen ? names : [{ value: '', label: 'Not set' }, ...names]}
        value={chosen}
        onChange={({ target }) => onChange(target.value ? { use: target.value } : undefined)}
      />
      {module && <Properties {...props} schema={module.options} />}
    </Stack>
  );
}

function Items({ name, path, schema, value, onChange }: FieldProps): ReactNode {
  const items: unknown[] = Array.isArray(value) ? value : [];
  return (
    <Stack gap="xs">
      {items.map((item, index) => (
        <Paper key={index} p="sm">
          <Group align="flex-start" wrap="nowrap" gap="xs">
            <Properties
              name={name}
              path={path && `${path}.${index}`}
              schema={schema.items!}
              value={item}
              onChange={(next) => onChange(items.with(index, next))}
            />
            <CloseButton size="sm" aria-label="Remove" onClick={() => onChange(items.toSpliced(index, 1))} />
          </Group>
        </Paper>
      ))}
      <Button w="fit-content" onClick={() => onChange([...items, {}])}>
        Add
      </Button>
    </Stack>
  );
}

function Nullable(props: FieldProps): ReactNode {
  const { name, value, onChange } = props;
  const schema = withoutNull(props.schema);
  const [last, setLast] = useState<unknown>(schema.type === 'object' ? {} : '');
  if (isScalar(schema)) {
    return (
      <Typed
        {...props}
        schema={schema}
        show={(each) => String(each ?? '')}
        read={(text) => scalarOf(schema, text) ?? null}
      />
    );
  }
  function toggle(): void {
    if (value != null) setLast(value);
    onChange(value == null ? last : null);
  }
  return (
    <Stack gap="xs" className="wide">
      <Checkbox size="xs" label={`${inWords(name)} is on`} checked={value != null} onChange={toggle} />
      {value != null && <Field {...props} schema={schema} />}
    </Stack>
  );
}

/** The input for one value, chosen by its JSON Schema. */
export function Field(props: FieldProps): ReactNode {
  const { schema, value, onChange, isRequired } = props;
  const { items, properties, enum: choices } = schema;
  if (schema.writeOnly) {
    return (
      <SecretField
        {...wordsOf(props)}
        size="xs"
        value={String(value ?? '')}
        onChange={(text) => onChange(text || undefined)}
      />
    );
  }
  if (isNullable(schema)) return <Nullable {...props} />;
  if (properties?.use) return <Slot {...props} />;
  if (properties || items?.properties) {
    return (
      <Input.Wrapper {...wordsOf(props)} size="xs" labelElement="div" className="wide">
        {properties ? <Properties {...props} /> : <Items {...props} />}
      </Input.Wrapper>
    );
  }
  if (schema.type === 'boolean') {
    const description = props.isBare ? undefined : schema.description;
    return (
      <Checkbox
        size="xs"
        label={inWords(props.name)}
        description={description}
        checked={Boolean(value ?? schema.default)}
        onChange={({ target }) => onChange(target.checked)}
      />
    );
  }
  if (choices) {
    const data = [...(isRequired && value !== undefined ? [] : ['']), ...choices.map(String)];
    return (
      <NativeSelect
        {...wordsOf(props)}
        size="xs"
        data={data}
        value={String(value ?? '')}
        onChange={({ target }) => onChange(choices.find((each) => String(each) === target.value))}
      />
    );
  }
  if (items && isScalar(items)) {
    const read = (text: string): unknown => {
      const list = listOf(items, text);
      return list.length > 0 || isRequired ? list : undefined;
    };
    return (
      <div className="wide">
        <Typed {...props} show={(list) => listText(items, list)} read={read} />
      </div>
    );
  }
  if (isScalar(schema)) return <Typed {...props} show={String} read={(text) => scalarOf(schema, text)} />;
  return (
    <Typed {...props} show={(each) => JSON.stringify(each)} read={(text) => parsed(text) ?? (text || undefined)} />
  );
}

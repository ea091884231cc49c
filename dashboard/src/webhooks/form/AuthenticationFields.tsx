import { Button, Checkbox, FileButton, TagsInput, TextInput, type TextareaProps } from '@mantine/core';
import { useRef, type ReactNode } from 'react';
import { SecretField, UNCHANGED } from '../../policies/form/SecretField.tsx';
import { JsonArea } from '../../ui/JsonArea.tsx';
import { Fold } from '../Fold.tsx';
import { useMaySet } from '../rules.ts';
import type { Draft, FormProps } from './draft.ts';

const MAX_FILE_BYTES = 1_000_000;

async function readPem(file: File): Promise<string> {
  const text = file.size <= MAX_FILE_BYTES ? await file.text() : '';
  if (text.includes('-----BEGIN ')) return text;
  throw new Error(`${file.name} is not in PEM. Choose a text file that has a "-----BEGIN" line.`);
}

interface PemProps extends Omit<TextareaProps, 'form'>, Pick<FormProps, 'form'> {
  part: keyof Draft['tls'];
  label: string;
}

/** Text that is pasted, or read from a file. */
function PemField({ form, part, ...props }: PemProps): ReactNode {
  const path = `tls.${part}`;
  const reset = useRef<() => void>(null);
  function read(file: File | null): void {
    if (file)
      readPem(file).then(
        (text) => form.setFieldValue(path, text),
        (error: Error) => form.setFieldError(path, error.message),
      );
    // Or the same file could not be chosen again.
    reset.current?.();
  }
  return (
    <div>
      <JsonArea minRows={2} maxRows={4} autoComplete="off" {...props} {...form.getInputProps(path)} />
      <FileButton resetRef={reset} onChange={read}>
        {({ onClick }) => (
          <Button mt={6} aria-label={`Choose a file: ${props.label}`} onClick={onClick}>
            Choose a file
          </Button>
        )}
      </FileButton>
    </div>
  );
}

function Oauth2Fields({ form }: Pick<FormProps, 'form'>): ReactNode {
  const field = form.getInputProps;
  return (
    <>
      <Checkbox
        label="Send an OAuth2 token"
        description="Fetched by the client credentials grant."
        {...field('usesOauth2', { type: 'checkbox' })}
      />
      {form.values.usesOauth2 && (
        <>
          {/* Not `required`: the browser cannot point at an input that has been folded away again. */}
          <TextInput label="Token URL" withAsterisk {...field('oauth2.tokenUrl')} />
          <TextInput label="Client id" withAsterisk autoComplete="off" {...field('oauth2.clientId')} />
          <SecretField
            label="Client secret"
            withAsterisk
            {...field('oauth2.clientSecret')}
            value={form.values.oauth2.clientSecret}
          />
          <TagsInput label="Scopes" splitChars={[' ']} {...field('oauth2.scopes')} />
          <TextInput label="Audience" {...field('oauth2.audience')} />
        </>
      )}
    </>
  );
}

function TlsFields({ form }: Pick<FormProps, 'form'>): ReactNode {
  const keepsKey = form.getInitialValues().tls.clientCertificate && form.values.tls.clientCertificate;
  return (
    <>
      <PemField
        form={form}
        part="clientCertificate"
        label="Client certificate"
        description="For mutual TLS. In PEM, with any intermediates."
      />
      <PemField
        form={form}
        part="clientKey"
        label="Client key"
        description="With no passphrase. It is never shown again."
        placeholder={keepsKey ? UNCHANGED : undefined}
      />
      <PemField
        form={form}
        part="trustedCa"
        label="Trusted authority"
        description="For a receiver whose certificate is not from a public one."
      />
    </>
  );
}

export function AuthenticationFields({ form }: FormProps): ReactNode {
  const maySet = useMaySet(form.values.use);
  return (
    <Fold title="Authentication">
      {maySet('oauth2') && <Oauth2Fields form={form} />}
      {maySet('tls') && <TlsFields form={form} />}
    </Fold>
  );
}

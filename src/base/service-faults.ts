/** What can keep this service from sending, in words that a tenant may read. The details are for the operator. */
export const SERVICE_FAULTS = {
  SIGNER: "The webhook's signer fails or is missing",
  DESTINATION: "The webhook's destination module is missing, or no longer takes its options",
  PROXY: 'The egress proxy cannot be used',
  SECRETS: "The webhook's secrets cannot be decrypted",
  RESOURCES: 'The service is out of sockets, ports or memory',
  STORAGE: 'The result of an earlier request cannot be stored',
  INTERNAL: 'The service has met an unexpected error',
};

export type ServiceFault = keyof typeof SERVICE_FAULTS;

export function describeServiceFault(fault: ServiceFault): string {
  return `${SERVICE_FAULTS[fault]}. No attempt is spent, and sending goes on once the operator has mended it.`;
}

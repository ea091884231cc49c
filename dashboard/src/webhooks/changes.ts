import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';

const Enable = graphql(`
  mutation Enable($id: ID!) {
    enable(webhookId: $id) {
      id
    }
  }
`);

const Disable = graphql(`
  mutation Disable($id: ID!) {
    disable(webhookId: $id) {
      id
    }
  }
`);

const Delete = graphql(`
  mutation DeleteWebhook($id: ID!) {
    deleteWebhook(id: $id) {
      id
    }
  }
`);

export const enable = (id: string): Promise<string> => request(Enable, { id }).then(() => 'Webhook enabled');
export const disable = (id: string): Promise<string> => request(Disable, { id }).then(() => 'Webhook disabled');
export const deleteWebhook = (id: string): Promise<string> => request(Delete, { id }).then(() => 'Webhook deleted');

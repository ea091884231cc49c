export const ADMIN_KEY = 'test-admin-key-0123456789abcdef';
export const MASTER_KEY = Buffer.alloc(32, 7).toString('base64');

import { hc, type InferResponseType } from 'hono/client';
import type { Api } from '../main/api/routes.ts';

/** The token moves out of the address, and so out of the history, into storage that ends with the tab. */
function takeToken(): string {
  const given = new URLSearchParams(location.search).get('token');
  if (given !== null) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token') ?? '';
}

export const api = hc<Api>('/api', { headers: { Authorization: `Bearer ${takeToken()}` } });

export type Status = InferResponseType<typeof api.status.$get>;

/** The reason in a failed response, as an error to throw. */
export async function failure(response: { json(): Promise<unknown> }): Promise<Error> {
  const { error, reason } = (await response.json()) as { error?: unknown; reason?: string };
  return new Error(reason ?? (typeof error === 'string' ? error : 'Hilum could not take the request.'));
}

export const messageOf = (error: unknown): string =>
  error instanceof TypeError || !(error instanceof Error) ? 'Hilum is not answering.' : error.message;

/** Waits for `onChange` now and after every change, until the connection breaks. */
export async function followChanges(onChange: () => Promise<void>): Promise<void> {
  const response = await api.events.$get();
  if (!response.ok || !response.body) throw await failure(response);
  const reader = response.body.getReader();
  try {
    while (!(await reader.read()).done) await onChange();
  } finally {
    await reader.cancel();
  }
}

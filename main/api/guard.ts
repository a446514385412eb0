import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

/** Refuses pages of other sites, including those that reach this port by rebinding a name to 127.0.0.1. */
export const ownOriginOnly =
  (port: () => number): MiddlewareHandler =>
  async (context, next) => {
    const [host = '', origin] = [context.req.header('host'), context.req.header('origin')];
    const ours = ['127.0.0.1', 'localhost'].some((name) => host === `${name}:${port()}`);
    if (!ours || (origin !== undefined && origin !== `http://${host}`))
      return context.json({ error: 'Hilum answers only its own page, on this machine.' }, 403);
    return next();
  };

export const tokenOnly =
  (token: string): MiddlewareHandler =>
  async (context, next) => {
    const [given, expected] = [context.req.header('authorization') ?? '', `Bearer ${token}`].map((text) =>
      Buffer.from(text),
    );
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      return context.json({ error: 'Open Hilum at the address that it printed, token included.' }, 401);
    return next();
  };

export const neverStored: MiddlewareHandler = async (context, next) => {
  await next();
  context.header('Cache-Control', 'no-store');
};

export const confinedPage = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    imgSrc: ["'self'", 'data:', 'blob:'],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    objectSrc: ["'none'"],
  },
});

// Which proxy, if any, the environment asks fetch to use.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import type { ProxyEnvironment, ProxyRoute } from '../http/proxy.ts';
import { process } from '../process/process.ts';
import type { URL } from '../url/url.ts';

let routes: { plain?: ProxyRoute; secure?: ProxyRoute } | undefined;

export const usesEnvironmentProxy = (): boolean =>
  !hasOption('--no-use-env-proxy') && (hasOption('--use-env-proxy') || process.env.NODE_USE_ENV_PROXY === '1');

/** Returns a function that puts back what was there before. */
export function useProxies(environment: ProxyEnvironment): () => void {
  const { routeFor } = load('http/proxy');
  const before = routes;
  const plain = routeFor('http:', environment, true);
  const secure = routeFor('https:', environment, true) ?? plain;
  if (secure !== undefined) routes = { plain, secure };
  return () => {
    routes = before;
  };
}

export function proxyFor(url: URL): URL | undefined {
  if (routes === undefined && usesEnvironmentProxy()) useProxies(process.env);
  routes ??= {};
  if (routes.secure === undefined) return undefined;
  const isSecure = url.protocol === 'https:';
  const route = isSecure ? routes.secure : routes.plain;
  return route?.serves({ host: url.hostname.replace(/^\[|\]$/g, ''), port: url.port || (isSecure ? 443 : 80) })
    ? route.url
    : undefined;
}

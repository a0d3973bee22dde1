// Applies the command line's settings for OpenSSL. Whatever uses OpenSSL imports this first.
import { loadConfiguration, loadLegacyProvider, startSecureHeap } from 'native:crypto_library';
import { hasOption, optionValue } from 'native:engine';
import { process } from '../process/process.ts';

export const secureHeap = {
  total: Number(optionValue('--secure-heap') ?? 0),
  min: Number(optionValue('--secure-heap-min') ?? 2),
};

const configuration = optionValue('--openssl-config') ?? process.env.OPENSSL_CONF;

if (secureHeap.total > 0) startSecureHeap(secureHeap.total, secureHeap.min);
if (configuration) loadConfiguration(configuration, hasOption('--openssl-shared-config'));
if (hasOption('--openssl-legacy-provider')) loadLegacyProvider();

package dev.linger.micrometer;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Offers {@link LingerMetrics} as a bean, which Spring Boot binds to each of its registries. */
@AutoConfiguration
@ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
class LingerAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  LingerMetrics lingerMetrics() {
    return new LingerMetrics();
  }
}

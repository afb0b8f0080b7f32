package dev.linger.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnCodeTest {
  @ParameterizedTest
  @CsvSource({
    "com.shop.web.Main, com.shop",
    "com.shop.Main, com.shop",
    "io.github.alice.tool.Main, io.github.alice",
    "uk.co.shop.web.Main, uk.co.shop",
    "kafka.server.Broker, kafka",
    "app.Main, app",
    "Main$Inner, Main"
  })
  void aClassBelongsToItsProjectsPackage(String className, String project) {
    assertThat(OwnCode.projectOf(className)).isEqualTo(project);
  }

  @Test
  void theOwnFrameIsTheInnermostThatTheUserWrote() {
    Site site =
        new Site(
            Category.HEAP,
            "byte[]",
            List.of(
                "com.shopify.Client.call:1",
                "com.shop.Orders$$SpringCGLIB$$0.place",
                "com.shop.Storefront.doGet:37",
                "com.shop.Main.main:5"));

    assertThat(new OwnCode(List.of("com.shop")).frameOf(site))
        .hasValue("com.shop.Storefront.doGet:37");
    assertThat(OwnCode.UNKNOWN.frameOf(site)).isEmpty();
  }
}

package dev.benchstream.alert.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.UserError;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs as Standard Webhooks prescribes, with several keys while one replaces another. */
public final class WebhookSigner {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int MIN_KEY_BYTES = 24;

  private final List<SecretKeySpec> keys;

  /** Takes secrets of the form {@code whsec_BASE64}, separated by white space. */
  public WebhookSigner(String secrets) {
    keys = Arrays.stream(secrets.split("\\s+")).map(WebhookSigner::key).toList();
  }

  private static SecretKeySpec key(String secret) {
    String complaint =
        "a signing secret is whsec_ and the base64 of at least 24 random bytes; make one with: echo whsec_$(openssl rand -base64 32)";
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(secret.replaceFirst("^whsec_", ""));
    } catch (IllegalArgumentException e) {
      throw new UserError(complaint);
    }
    if (bytes.length < MIN_KEY_BYTES) {
      throw new UserError(complaint);
    }
    return new SecretKeySpec(bytes, ALGORITHM);
  }

  /** The value of the {@code webhook-signature} header. */
  public String sign(String id, long epochSeconds, String body) {
    byte[] signed = (id + "." + epochSeconds + "." + body).getBytes(UTF_8);
    return keys.stream()
        .map(key -> "v1," + Base64.getEncoder().encodeToString(mac(key).doFinal(signed)))
        .collect(Collectors.joining(" "));
  }

  private static Mac mac(SecretKeySpec key) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return mac;
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every Java runtime has " + ALGORITHM, e);
    }
  }
}

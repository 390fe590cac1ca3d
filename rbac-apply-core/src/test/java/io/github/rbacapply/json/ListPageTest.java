package io.github.rbacapply.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParseException;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Stored;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListPageTest {
  private static final String ITEM =
      "{'metadata':{'managedFields':[{'x':1}],'name':'a','namespace':'ns','uid':'u'},'automountServiceAccountToken':false}";
  private static final String PAGE =
      "{'items':["
          + ITEM
          + "],'kind':'ServiceAccountList','metadata':{'continue':'more','remainingItemCount':7}}";

  private static ListPage read(String text) {
    return ListPage.read(Kind.SERVICE_ACCOUNT, text.replace('\'', '"'));
  }

  @Test
  void page_hasItsItemsTokenAndRemainder() {
    ListPage page = read(PAGE);
    assertThat(page.items())
        .extracting(Stored::object)
        .containsExactly(Account.of("ns", "a").withAutomountToken(false));
    assertThat(page.items().get(0).uid()).isEqualTo("u");
    assertThat(page.next()).isEqualTo("more");
    assertThat(page.remaining()).isEqualTo(7);
  }

  @Test
  void nullItems_areNone() {
    assertThat(read("{'kind':'ServiceAccountList','items':null}"))
        .isEqualTo(new ListPage(List.of(), "", 0));
  }

  @Test
  void truncatedPage_isNeverTakenForAShorterOne() {
    for (int length = 0; length < PAGE.length(); length++) {
      String cut = PAGE.substring(0, length);
      assertThatThrownBy(() -> read(cut), "%s", cut).isInstanceOf(JsonParseException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<html>",
        "[]",
        "{}",
        "{'kind':'RoleList'}",
        "{'kind':'ServiceAccountList','items':{}}",
        "{'kind':'ServiceAccountList','items':[null]}",
        PAGE + "{}"
      })
  void anythingElse_isRefused(String text) {
    assertThatThrownBy(() -> read(text)).isInstanceOf(JsonParseException.class);
  }
}
